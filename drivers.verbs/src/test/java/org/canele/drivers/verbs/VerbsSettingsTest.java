package org.canele.drivers.verbs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.Properties;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class VerbsSettingsTest {
  private static VerbsSettings with(String name, String value) {
    return VerbsSettings.of(
        key -> Optional.of(value).filter(_ -> key.equals("canele.verbs." + name)));
  }

  @Test
  void theDefaultsInTheCodeAreThoseOfTheConfigurationFile() throws IOException {
    Properties file = new Properties();
    try (Reader in =
        Files.newBufferedReader(
            Path.of(System.getProperty("canele.root"), "cnf/canele.properties"))) {
      file.load(in);
    }
    assertThat(
            VerbsSettings.of(
                key -> Optional.of(file.getProperty(key)).filter(text -> !text.isEmpty())))
        .isEqualTo(VerbsSettings.of(_ -> Optional.empty()));
  }

  @Test
  void valuesAreTakenAsAdministratorsWriteThem() {
    assertThat(with("service.id", "0XFFFFFFFFffffffff").quality().serviceId()).hasValue(-1);
    assertThat(with("qos.class", "0100").quality().qosClass()).hasValue(100);
    assertThat(with("ports", "mlx5_0:1, mlx5_1,").ports()).containsExactly("mlx5_0:1", "mlx5_1");
  }

  @ParameterizedTest
  @CsvSource({
    "service.id, 0x10000000000000000", "service.id, -1", "qos.class, 4096", "service.level, 16",
        "pkey, ffff",
    "gid.index, 256", "paths, 0", "receive.buffers, 7", "lifetime, 31", "cache.receives, yes"
  })
  void aBadValueIsNamedWithItsKey(String name, String value) {
    assertThatThrownBy(() -> with(name, value))
        .hasMessageStartingWith("canele.verbs." + name + " is '" + value + "', but must be");
  }
}
