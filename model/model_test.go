package model

import (
	"strconv"
	"strings"
	"testing"
	"time"
)

func TestDigest(t *testing.T) {
	zeros := "sha256:" + strings.Repeat("0", 64)
	for _, text := range []string{digestA, digest5, zeros, "sha384:" + strings.Repeat("0f", 48)} {
		d, err := ParseDigest(text)
		if err != nil || d.IsZero() || d.String() != text || d.Short() != text[7:19] {
			t.Errorf("%s comes back as %s, %v", text, d, err)
		}
		if !d.HasPrefix(text[:12]) || !d.HasPrefix(text[7:12]) || d.HasPrefix("1") || d.HasPrefix(text+"0") {
			t.Errorf("%s matches the wrong prefixes", text)
		}
	}
	low, _ := ParseDigest(zeros)
	high, _ := ParseDigest([]byte(digestA))
	if low.Compare(high) >= 0 || high.Compare(low) <= 0 || high.Compare(high) != 0 {
		t.Error("digests are out of order")
	}
}

func TestBlobTableAndItsCloneGrowApart(t *testing.T) {
	blob := func(i int) Blob { return Blob{DigestOf([]byte(strconv.Itoa(i))), int64(i)} }
	var table BlobTable
	const blobs = 2*blobsPerPage + 100
	for i := range 2 * blobs {
		if id := table.Add(blob(i % blobs)); int(id) != i%blobs || table.At(id) != blob(i%blobs) {
			t.Fatalf("blob %d has the ID %d", i%blobs, id)
		}
	}
	clone := table.Clone()
	clone.Add(blob(5000))
	table.Add(blob(6000))
	if id, ok := clone.Find(blob(5000).Digest); !ok || clone.At(id) != blob(5000) {
		t.Error("the clone lost its blob")
	}
	if _, ok := table.Find(blob(5000).Digest); ok || table.Len() != blobs+1 {
		t.Error("the table gained the clone's blob")
	}
}

func TestDurations(t *testing.T) {
	for text, want := range map[string]string{"0": "0s", "60m": "1h", "15d12h": "15d12h", "2w": "14d", "1.5d": "1d12h", "90s": "1m30s", "-1h": "-1h0m0s"} {
		if d, err := ParseDuration(text); err != nil || d.String() != want {
			t.Errorf("%s gives %s, %v", text, d, err)
		}
	}
	for _, text := range []string{"", "3", "d", "1y", "1 d", "9999999w"} {
		if d, err := ParseDuration(text); err == nil {
			t.Errorf("%q gives %s", text, d)
		}
	}
}

func TestSizes(t *testing.T) {
	for text, want := range map[string]int64{"7": 7, "10Mi": 10 << 20, "1.5TiB": 3 << 39, "200GB": 200e9, "2 k": 2000, "1gi": 1 << 30} {
		if size, err := ParseSize(text); err != nil || size != want {
			t.Errorf("%s gives %d, %v", text, size, err)
		}
	}
	for _, text := range []string{"", "-1", "Gi", "1,5Gi", "1X", "99999999Pi"} {
		if size, err := ParseSize(text); err == nil {
			t.Errorf("%q gives %d", text, size)
		}
	}
}

func TestTargets(t *testing.T) {
	api := StreamName{"shop", "api"}
	for text, want := range map[string]Target{
		"shop/api":                  {Stream: api},
		registry + "/shop/api:v1.*": {Stream: api, Tag: "v1.*"},
		"shop/api@sha256:abcd":      {Stream: api, Digest: "sha256:abcd"},
		"9f2c41d0":                  {Digest: "9f2c41d0"},
		" docker-pullable://r.example/shop/api@" + digestA + "\n": {Stream: api, Digest: digestA},
		"r.example/shop/api@" + digestA:                           {Stream: api, Digest: digestA},
	} {
		if got, err := ParseTarget(text); err != nil || got != want {
			t.Errorf("%s gives %+v, %v", text, got, err)
		}
	}
	for _, text := range []string{"", "api:v1", "abc", "shop/api@", "shop/api@xyz", "shop/api:[", "shop/*:v1", "a/b/c/d"} {
		if got, err := ParseTarget(text); err == nil {
			t.Errorf("%q gives %+v", text, got)
		}
	}
}

func TestAPinHoldsThroughItsLastDay(t *testing.T) {
	pin := Pin{Until: time.Date(2027, 6, 30, 0, 0, 0, 0, time.UTC)}
	if !pin.HoldsAt(pin.Until.Add(day-time.Second)) || pin.HoldsAt(pin.Until.Add(day)) {
		t.Error("the pin ends at the wrong time")
	}
}
