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
