<?xml version="1.0"?>
<CityModel xmlns="http://www.opengis.net/citygml/2.0" xmlns:gml="http://www.opengis.net/gml" xmlns:b="urn:b">
<cityObjectMember><b:Building gml:id="a"><b:storeysAboveGround>9999</b:storeysAboveGround>
<b:stringAttribute name="type"><b:value>W1</b:value></b:stringAttribute>
<b:lod1Solid><gml:Solid><gml:exterior><gml:CompositeSurface>
<gml:surfaceMember><gml:Polygon><gml:exterior><gml:LinearRing><gml:posList>0 0 3 9 0 3 9 9 3 0 9 3 0 0 3</gml:posList></gml:LinearRing></gml:exterior></gml:Polygon></gml:surfaceMember>
<gml:surfaceMember><gml:Polygon><gml:exterior><gml:LinearRing><gml:posList>0 0 12 9 0 12 9 9 12 0 9 12 0 0 12</gml:posList></gml:LinearRing></gml:exterior></gml:Polygon></gml:surfaceMember>
</gml:CompositeSurface></gml:exterior></gml:Solid></b:lod1Solid></b:Building></cityObjectMember>
<cityObjectMember><b:Building gml:id="b"><b:consistsOfBuildingPart><b:BuildingPart>
<b:measuredHeight uom="ft">30</b:measuredHeight>
<b:boundedBy><b:GroundSurface><b:lod2MultiSurface><gml:MultiSurface>
<gml:surfaceMember><gml:Polygon><gml:exterior><gml:LinearRing><gml:posList>20 0 3 29 0 3 29 9 3 20 9 3 20 0 3</gml:posList></gml:LinearRing></gml:exterior></gml:Polygon></gml:surfaceMember>
</gml:MultiSurface></b:lod2MultiSurface></b:GroundSurface></b:boundedBy>
</b:BuildingPart></b:consistsOfBuildingPart></b:Building></cityObjectMember>
</CityModel>
