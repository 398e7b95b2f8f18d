<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-kiln-project">
    <comment>Kiln project</comment>
    <sub-class-of type="text/plain"/>
    <icon name="kiln"/>
    <glob pattern="*.kiln.toml"/>
  </mime-type>
  <mime-type type="application/x-kiln-lesson">
    <comment>Kiln lesson</comment>
    <sub-class-of type="application/zip"/>
    <icon name="kiln"/>
    <glob pattern="*.kilnlesson"/>
  </mime-type>
</mime-info>
