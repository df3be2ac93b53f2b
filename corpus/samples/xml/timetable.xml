<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE timetable [
  <!ELEMENT timetable (route+, notice?)>
  <!ELEMENT route (stop, stop+)>
  <!ELEMENT stop (#PCDATA)>
  <!ELEMENT notice (#PCDATA | em)*>
  <!ELEMENT em (#PCDATA)>
  <!ATTLIST route id ID #REQUIRED days (daily | weekdays) "daily">
  <!ATTLIST stop at CDATA #REQUIRED>
  <!ENTITY operator "Harbour Ferries">
]>
<?xml-stylesheet href="timetable.css" type="text/css"?>
<timetable>
  <route id="north">
    <stop at="07:10">Town Quay</stop>
    <stop at="07:35">Needle Rock</stop>
    <stop at="08:05">Caf&#233; Point</stop>
  </route>
  <!-- Suspended in winter. -->
  <route id="south" days='weekdays'>
    <stop at="09:00">Town Quay</stop>
    <stop at="09:40">Salt &amp; Sand Beach</stop>
  </route>
  <notice>&operator; does <em>not</em> sail when <![CDATA[visibility < 200 m]]>.</notice>
</timetable>
