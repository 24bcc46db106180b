package org.canele.drivers.tcp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIOException;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import java.util.Map;
import java.util.Optional;
import org.canele.CaneleException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AddressesTest {
  private static InetSocketAddress configured(Map<String, String> settings) throws IOException {
    return Addresses.configured(key -> Optional.ofNullable(settings.get(key))).getFirst();
  }

  private static String loopbackName() throws IOException {
    return NetworkInterface.getByInetAddress(InetAddress.getLoopbackAddress()).getName();
  }

  @Test
  void withNoSettingAnEndpointListensOnLoopbackAtAnyPort() throws IOException {
    assertThat(configured(Map.of()))
        .isEqualTo(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
  }

  @Test
  void anInterfaceCanBeGivenByNameOrByAddress() throws IOException {
    for (String choice : new String[] {loopbackName(), "127.0.0.1"}) {
      Map<String, String> settings =
          Map.of("canele.tcp.interface", choice, "canele.tcp.port", "4000");

      assertThat(Addresses.format(configured(settings))).isEqualTo("127.0.0.1:4000");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"nosuch0", "192.0.2.77", "0.0.0.0"})
  void anUnknownInterfaceFailsAndListsTheChoices(String choice) throws IOException {
    assertThatIOException()
        .isThrownBy(() -> configured(Map.of("canele.tcp.interface", choice)))
        .withMessageContainingAll("canele.tcp.interface", choice, loopbackName() + " (127.0.0.1");
  }

  @Test
  void aPortOutOfRangeIsNamed() {
    assertThatExceptionOfType(CaneleException.class)
        .isThrownBy(() -> configured(Map.of("canele.tcp.port", "65536")))
        .withMessageContainingAll("canele.tcp.port", "65536");
  }

  @ParameterizedTest
  @ValueSource(strings = {"127.0.0.1:1", "[0:0:0:0:0:0:0:1]:65535"})
  void anAddressIsReadAsItWasWritten(String text) throws IOException {
    assertThat(Addresses.format(Addresses.parse(text))).isEqualTo(text);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "127.0.0.1", "127.0.0.1:", "127.0.0.1:70000", ":80", "localhost:80"})
  void aMalformedAddressIsAnError(String text) {
    assertThatIOException().isThrownBy(() -> Addresses.parse(text)).withMessageContaining(text);
  }
}
