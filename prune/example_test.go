package prune_test

import (
	"fmt"
	"slices"
	"time"

	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/prune"
)

// threePushes returns a cluster in which shop/api:latest was pushed on three days.
func threePushes() *model.Snapshot {
	now := time.Date(2026, time.March, 10, 0, 0, 0, 0, time.UTC)
	snapshot := &model.Snapshot{Taken: now}
	name, tag := model.StreamName{Namespace: "shop", Name: "api"}, model.Tag{Name: "latest"}
	for days := 1; days <= 3; days++ {
		digest, pushed := model.DigestOf(fmt.Append(nil, "manifest", days)), now.AddDate(0, 0, -days)
		layer := snapshot.Blobs.Add(model.Blob{Digest: model.DigestOf(fmt.Append(nil, "layer", days)), Size: 100})
		snapshot.Images = append(snapshot.Images, model.Image{Digest: digest, Created: pushed, Origin: name, Managed: true, Blobs: []model.BlobID{layer}})
		tag.Revisions = append(tag.Revisions, model.Revision{Digest: digest, Created: pushed})
	}
	snapshot.Streams = []model.Stream{{Name: name, Tags: []model.Tag{tag}}}
	return snapshot
}

func Example() {
	policy := model.DefaultPolicy()
	policy.KeepTagRevisions = 1

	review := prune.New(threePushes(), policy)
	for e := range prune.Entry(review.Len()) {
		row := review.Row(e)
		fmt.Printf("%s:%s #%d %s %v\n", row.Stream, row.Tag, row.Position, row.Verdict, slices.Collect(review.Rules(e).All()))
	}
	fmt.Println(review.Summary().FreedBytes, "bytes would be freed")
	// Output:
	// shop/api:latest #1 keep [keep-tag-revisions]
	// shop/api:latest #2 DELETE [old-revision]
	// shop/api:latest #3 DELETE [old-revision]
	// 200 bytes would be freed
}

// A plan is an upper bound: what has come into use since the review stays.
func ExampleApproval_Narrow() {
	policy := model.DefaultPolicy()
	policy.KeepTagRevisions = 1
	approval := prune.Approve(prune.New(threePushes(), policy).Plan())

	later := threePushes()
	later.References = []model.Reference{{
		User: &model.User{ObjectID: model.ObjectID{Kind: "Deployment", Namespace: "shop", Name: "api"}},
		Text: "registry.example/shop/api@" + later.Images[2].Digest.String(),
	}}
	review := approval.Narrow(later, policy)
	for _, spared := range review.Spared() {
		fmt.Println("spared:", spared.Reason.Rule, "by", spared.Reason.UsedBy[0].Object())
	}
	fmt.Println(review.Summary().FreedBytes, "bytes would be freed")
	// Output:
	// spared: in-use by deployment/api in shop
	// 100 bytes would be freed
}
