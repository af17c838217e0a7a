<a:theme xmlns:a="http://schemas.openxmlformats.org/drawingml/2006/main" name="Keel"><a:themeElements>
<a:clrScheme name="Keel">
<a:dk1><a:srgbClr val="{{ink}}"/></a:dk1><a:lt1><a:srgbClr val="{{paper}}"/></a:lt1>
<a:dk2><a:srgbClr val="{{muted}}"/></a:dk2><a:lt2><a:srgbClr val="{{shade}}"/></a:lt2>
<a:accent1><a:srgbClr val="{{accent}}"/></a:accent1><a:accent2><a:srgbClr val="2A9D8F"/></a:accent2>
<a:accent3><a:srgbClr val="E09F3E"/></a:accent3><a:accent4><a:srgbClr val="C8553D"/></a:accent4>
<a:accent5><a:srgbClr val="7A6FAC"/></a:accent5><a:accent6><a:srgbClr val="{{border}}"/></a:accent6>
<a:hlink><a:srgbClr val="{{link}}"/></a:hlink><a:folHlink><a:srgbClr val="7A6FAC"/></a:folHlink>
</a:clrScheme>
<a:fontScheme name="Keel"><a:majorFont><a:latin typeface="Arial"/><a:ea typeface="{{eastAsian}}"/><a:cs typeface=""/></a:majorFont><a:minorFont><a:latin typeface="Arial"/><a:ea typeface="{{eastAsian}}"/><a:cs typeface=""/></a:minorFont></a:fontScheme>
<a:fmtScheme name="Keel">
<a:fillStyleLst>{{fills}}</a:fillStyleLst>
<a:lnStyleLst>{{lines}}</a:lnStyleLst>
<a:effectStyleLst>{{effects}}</a:effectStyleLst>
<a:bgFillStyleLst>{{fills}}</a:bgFillStyleLst>
</a:fmtScheme>
</a:themeElements></a:theme>
