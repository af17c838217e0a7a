<p:sldMaster {{namespaces}}><p:cSld><p:bg><p:bgPr><a:solidFill><a:schemeClr val="bg1"/></a:solidFill><a:effectLst/></p:bgPr></p:bg>{{shapes}}</p:cSld>
<p:clrMap bg1="lt1" tx1="dk1" bg2="lt2" tx2="dk2" accent1="accent1" accent2="accent2" accent3="accent3" accent4="accent4" accent5="accent5" accent6="accent6" hlink="hlink" folHlink="folHlink"/>
<p:sldLayoutIdLst>{{layouts}}</p:sldLayoutIdLst>
<p:txStyles>
<p:titleStyle><a:lvl1pPr algn="l"><a:buNone/><a:defRPr sz="{{titleSize}}00" b="1"><a:solidFill><a:schemeClr val="accent1"/></a:solidFill>
<a:latin typeface="+mj-lt"/><a:ea typeface="+mj-ea"/><a:cs typeface="+mj-cs"/></a:defRPr></a:lvl1pPr></p:titleStyle>
<p:bodyStyle>{{levels}}</p:bodyStyle>
<p:otherStyle><a:lvl1pPr><a:defRPr sz="1800">{{plain}}</a:defRPr></a:lvl1pPr></p:otherStyle>
</p:txStyles></p:sldMaster>
