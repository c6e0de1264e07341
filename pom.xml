<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 http://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <groupId>provision</groupId>
  <artifactId>provision-parent</artifactId>
  <version>0.1.0</version>
  <packaging>pom</packaging>
  <description>Turns plain Linux hosts into a Kubernetes cluster over SSH.</description>
  <modules>
    <module>provisioner</module>
  </modules>
</project>
