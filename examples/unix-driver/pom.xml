<?xml version="1.0" encoding="UTF-8"?>
<!-- A project of its own, as anyone's driver would be: it has no parent and is in no reactor. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>org.example</groupId>
  <artifactId>unix</artifactId>
  <version>1.0.0</version>

  <properties>
    <canele.version>0.1.0</canele.version>
    <maven.compiler.release>25</maven.compiler.release>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
  </properties>

  <dependencies>
    <dependency>
      <groupId>org.canele</groupId>
      <artifactId>canele-core</artifactId>
      <version>${canele.version}</version>
      <scope>provided</scope>
    </dependency>
    <!-- Annotations, of which nothing is needed at run time. -->
    <dependency>
      <groupId>org.osgi</groupId>
      <artifactId>org.osgi.service.component.annotations</artifactId>
      <version>1.5.1</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>org.jspecify</groupId>
      <artifactId>jspecify</artifactId>
      <version>1.0.1</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>org.canele</groupId>
      <artifactId>canele-tests-kit</artifactId>
      <version>${canele.version}</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <finalName>unix</finalName>
    <plugins>
      <plugin>
        <groupId>biz.aQute.bnd</groupId>
        <artifactId>bnd-maven-plugin</artifactId>
        <version>7.4.0</version>
        <extensions>true</extensions>
        <configuration>
          <bnd>Import-Package: !org.jspecify.annotations, *</bnd>
        </configuration>
        <executions>
          <execution>
            <goals>
              <goal>jar</goal>
            </goals>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <version>3.16.0</version>
      </plugin>
      <plugin>
        <artifactId>maven-resources-plugin</artifactId>
        <version>3.5.0</version>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <version>3.6.1</version>
      </plugin>
    </plugins>
  </build>
</project>
