package main

import (
	"encoding/xml"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestTextKeepsItsPlaceAndColour(t *testing.T) {
	type text struct {
		X     int    `xml:"x,attr"`
		Fill  string `xml:"fill,attr"`
		Words string `xml:",chardata"`
	}
	var picture struct {
		Texts []text `xml:"text"`
	}
	if err := xml.Unmarshal([]byte(dark.picture("██  \x1b[31m<a & b>\x1b[39m\n\x1b[7m> c\x1b[0m\n")), &picture); err != nil {
		t.Fatal(err)
	}
	want := []text{{padding + 4*cellWidth, dark.colours["31"], "<a & b>"}, {padding, dark.background, "> c"}}
	if diff := cmp.Diff(want, picture.Texts); diff != "" {
		t.Errorf("texts (-want +got):\n%s", diff)
	}
}
