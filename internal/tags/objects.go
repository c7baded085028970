package tags

import (
	"cmp"
	"strings"

	"github.com/prune-review/prune-review/model"
)

// FromManifests returns the requests among the references of manifests.
func FromManifests(refs []model.Reference) []model.Request {
	return fromObjects(refs, nil, func(*model.User) bool { return true })
}

// FromCluster returns the requests of the workloads that run, or can start at any time. A rollback
// target or a finished job asks for nothing. served has the answers of the cluster's own streams.
func FromCluster(refs []model.Reference, served map[*model.Reference]model.Answer) []model.Request {
	return fromObjects(refs, served, func(user *model.User) bool { return user.Phase == model.Active || user.Phase == model.Lost })
}

func fromObjects(refs []model.Reference, served map[*model.Reference]model.Answer, pulls func(*model.User) bool) (requests []model.Request) {
	for i, ref := range refs {
		answer, known := served[&refs[i]]
		// A blank image waits for a trigger.
		if ref.Strength == model.Record || !pulls(ref.User) || strings.TrimSpace(ref.Text) == "" {
			continue
		}
		request := model.Request{
			Text:     ref.Text,
			Origin:   model.Origin{Object: &ref.User.ObjectID, Field: ref.Field, File: ref.User.Source},
			Inferred: ref.Form == model.Found || ref.Strength == model.Mentioned,
		}
		if known {
			request.Answer = &answer
		}
		switch ref.Form {
		case model.PullSpec, model.Found:
			if known || !request.Inferred || looksLikeImage(ref.Text) {
				requests = append(requests, request)
			}
		case model.StreamTag, model.StreamImage:
			if known {
				request.Text = streamReference(ref)
				requests = append(requests, request)
			}
		default:
		}
	}
	return requests
}

func streamReference(ref model.Reference) string {
	if strings.Contains(ref.Text, "/") {
		return ref.Text
	}
	return cmp.Or(ref.Namespace, ref.User.Namespace) + "/" + ref.Text
}

// looksLikeImage keeps "redis:6379" and "user:password" out of the report, and away from Docker Hub.
func looksLikeImage(text string) bool {
	ref, err := model.ParseImageRef(text)
	return err == nil && ref.Path != "" && (!ref.Digest.IsZero() || ref.Tag != "" && strings.Contains(ref.Repository(), "/"))
}
