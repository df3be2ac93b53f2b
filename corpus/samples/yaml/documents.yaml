%YAML 1.2
%TAG !sea! tag:example.com,2024:
--- !sea!chart
? [38.7, -9.4]
: - lighthouse
  - buoy
? |
  a key of
  two lines
: depth: !!float 12
&name title: 'The pilot''s
  notes'
copy: *name
escapes: "tab\there, a quote \" and a joined \
  line"
kept: |2+
    indented further
  than the margin

empty:
set: !!set {north, ? south}
pairs: [ebb: 1, "flood":2]
...
---
- !<tag:yaml.org,2002:str> 7
- &list
  - a
-
  late: entry
--- >
  A folded
  document.
