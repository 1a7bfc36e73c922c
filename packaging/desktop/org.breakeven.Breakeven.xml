<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-breakeven">
    <comment>Breakeven recording</comment>
    <sub-class-of type="text/plain"/>
    <icon name="org.breakeven.Breakeven"/>
    <glob pattern="*.breakeven"/>
    <magic>
      <match type="string" offset="0:4" value="&quot;breakeven_format&quot;"/>
    </magic>
  </mime-type>
</mime-info>
