<?xml version="1.0" encoding="UTF-8"?>
<!-- Runs Checkstyle on all of the project's libGDX code, for the script `lint`. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>packrat</groupId>
  <artifactId>packrat-gdx-lint</artifactId>
  <version>0.1.0</version>

  <build>
    <directory>${scratch}</directory>
    <plugins>
      <plugin>
        <artifactId>maven-checkstyle-plugin</artifactId>
        <version>3.6.0</version>
        <configuration>
          <inputEncoding>UTF-8</inputEncoding>
          <sourceDirectories>
            <directory>.</directory>
            <directory>../../../client/libgdx/src</directory>
            <directory>../../../examples/libgdx</directory>
            <directory>../../formats/sampling</directory>
          </sourceDirectories>
          <checkstyleRules>
            <module name="Checker">
              <module name="FileTabCharacter"/>
              <module name="NewlineAtEndOfFile"/>
              <module name="LineLength">
                <property name="max" value="160"/>
              </module>
              <module name="TreeWalker">
                <module name="AvoidStarImport"/>
                <module name="ConstantName"/>
                <module name="EmptyCatchBlock"/>
                <module name="EmptyStatement"/>
                <module name="EqualsHashCode"/>
                <module name="FallThrough"/>
                <module name="FinalClass"/>
                <module name="HideUtilityClassConstructor"/>
                <module name="ImportOrder"/>
                <module name="Indentation"/>
                <module name="LocalVariableName"/>
                <module name="MemberName"/>
                <module name="MethodName"/>
                <module name="MissingJavadocType"/>
                <module name="ModifierOrder"/>
                <module name="NeedBraces"/>
                <module name="OneStatementPerLine"/>
                <module name="RedundantModifier"/>
                <module name="SimplifyBooleanExpression"/>
                <module name="StringLiteralEquality"/>
                <module name="UnusedImports"/>
                <module name="UnusedLocalVariable"/>
                <module name="WhitespaceAround"/>
              </module>
            </module>
          </checkstyleRules>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
