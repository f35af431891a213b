<?xml version="1.0" encoding="UTF-8"?>
<!-- Only fetches Configurate, with which Paper reads its settings. The host's jar has the rest. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>tickbench</groupId>
  <artifactId>stand-in-libraries</artifactId>
  <version>1</version>

  <dependencies>
    <dependency>
      <groupId>org.spongepowered</groupId>
      <artifactId>configurate-yaml</artifactId>
      <version>4.2.0</version>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <version>3.8.1</version>
        <configuration>
          <includeGroupIds>org.spongepowered,io.leangen.geantyref</includeGroupIds>
          <outputDirectory>${project.basedir}</outputDirectory>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
