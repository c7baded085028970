package model_test

import (
	"fmt"

	"github.com/prune-review/prune-review/model"
)

func ExampleParseImageRef() {
	ref, err := model.ParseImageRef("registry.example:5000/shop/api:1.4")
	if err != nil {
		fmt.Println(err)
		return
	}
	stream, isStream := ref.Stream()
	fmt.Println(ref.Host, stream, isStream, ref.Tag)
	// Output: registry.example:5000 shop/api true 1.4
}

func ExampleFindImageRefs() {
	for ref := range model.FindImageRefs("--sidecar=registry.example/shop/proxy:2 --verbose") {
		fmt.Println(ref)
	}
	// Output: registry.example/shop/proxy:2
}
