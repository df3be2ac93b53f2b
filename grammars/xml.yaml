name: XML
grammars: [Xml.g4]
start: document
extensions: [xml, svg, xsd, xsl, xslt, xhtml, rng, wsdl, rss, atom, plist, pom, xaml, csproj]
predicates: {rare: unknown, adjacent: adjacent}
repeated: {element: name}
minimal:
  NAME: a
  DTD_NAME: a
  TEXT: a
  DECLARATION: '<?xml version="1.0"?>'
names:
  marks: "\"'#&%;"
  occurrences:
    - define: entity_declaration > dtd_name:after('%')
      namespace: parameter
      owner: entity_declaration
    - define: entity_declaration > dtd_name:nth(2)
      namespace: entity
      owner: entity_declaration
    - use: PARAMETER_REFERENCE
      namespace: parameter
    - use: ["REFERENCE:not(/&#.*/)", "string:is(/.&[^#;]+;./):has(STRING_WITH_REFERENCES)"]
      namespace: entity
    - define: attribute > string:past('id' | 'xml:id')
      owner: element
    # Schemas and style sheets link their parts by `name`, which may stand at either end of the link.
    - define: "attribute > string:past('name'):is(/.[\\pL_][\\w.-]*./)"
    # Only a schema could tell which attributes are references.
    - use: "attribute > string:is(/.#?[\\pL_][\\w.-]*./)"
rewrites:
  - {rule: element, from: "<<$name> <$attribute...>></<name>>", to: "<<$name> <$attribute...>/>"}
