package seq

import "testing"

func TestAnIndexFindsWhatAMapDoes(t *testing.T) {
	var list []int
	keyAt := func(position int) int { return list[position] }
	var grown Index[int]
	if got := grown.Find(0, keyAt); got != -1 {
		t.Errorf("an empty index finds the position %d", got)
	}
	last := map[int]int{}
	for position := range 3000 {
		key := position * position % 1999 // so that keys repeat
		list, last[key] = append(list, key), position
		grown.Add(position, keyAt)
	}
	for _, x := range []Index[int]{grown, NewIndex(len(list), keyAt)} {
		for key := range 1999 {
			want, listed := last[key]
			if !listed {
				want = -1
			}
			if got := x.Find(key, keyAt); got != want {
				t.Fatalf("%d is found at %d, want %d", key, got, want)
			}
		}
	}
}
