package prune

import (
	"cmp"
	"slices"
	"time"

	"github.com/prune-review/prune-review/model"
)

func usersOf(strength model.Strength) func(*subject) model.Reason {
	return func(s *subject) model.Reason {
		holds := slices.DeleteFunc(slices.Clone(s.review.holdsOn(s.e)), func(h hold) bool { return s.review.holdStrength(h) != strength })
		return model.Reason{UsedBy: usages(holds)}
	}
}

// usages puts first the users that a person would change: a deployment before
// its replica sets and its pods.
func usages(holds []hold) []model.Usage {
	remoteness := func(u *model.User) int {
		switch {
		case u.Kind == "Pod":
			return 2
		case u.Phase != model.Active, u.Kind == "ReplicaSet", u.Kind == "ReplicationController":
			return 1
		}
		return 0
	}
	slices.SortStableFunc(holds, func(a, b hold) int {
		x, y := a.ref.User, b.ref.User
		return cmp.Or(cmp.Compare(remoteness(x), remoteness(y)), cmp.Compare(x.Source, y.Source),
			cmp.Compare(x.Kind, y.Kind), cmp.Compare(x.Namespace, y.Namespace), cmp.Compare(x.Name, y.Name), cmp.Compare(a.ref.Field, b.ref.Field))
	})
	var list []model.Usage
	for _, h := range holds {
		list = append(list, usage(h.ref, h.via))
	}
	return list
}

func usage(ref *model.Reference, via *route) model.Usage {
	user := ref.User
	return model.Usage{
		Kind: user.Kind, Group: user.Group, Namespace: user.Namespace, Name: user.Name, Source: user.Source,
		Field: ref.Field, Reference: ref.Text, Via: via.steps(),
	}
}

func requestFacts(s *subject) model.Reason {
	return model.Reason{UsedBy: usages(slices.Clone(s.tag.stream.missingRequests))}
}

func pointerFacts(s *subject) model.Reason {
	pointer := s.review.identify(s.review.firstKept(s.review.pointers[s.e]))
	return model.Reason{Detail: pointer.stream.String() + ":" + pointer.tag}
}

func pinFacts(s *subject) model.Reason {
	pin := s.review.pins[s.e]
	if pin.Until.IsZero() {
		return model.Reason{Detail: pin.Reason}
	}
	return model.Reason{Detail: cmp.Or(pin.Reason, pin.Ref) + ", until " + pin.Until.Format(time.DateOnly)}
}

func differenceFacts(s *subject) model.Reason {
	return model.Reason{Detail: s.review.mode.difference(s)}
}
func namespaceFacts(s *subject) model.Reason { return model.Reason{Detail: s.review.policy.Namespace} }
func excludeFacts(s *subject) model.Reason   { return model.Reason{Detail: string(s.scope.excludedBy)} }
func signedFacts(s *subject) model.Reason    { return model.Reason{Detail: s.tag.signs.Short()} }
func importFacts(s *subject) model.Reason    { return model.Reason{Detail: s.tag.Spec.From} }
func graceFacts(s *subject) model.Reason {
	return model.Reason{Age: s.age, MaxAge: s.review.pushGrace()}
}

func sizeFacts(s *subject) model.Reason {
	return model.Reason{Size: s.image.Size, MaxSize: s.sizeLimit()}
}

func positionFacts(s *subject) model.Reason {
	return model.Reason{Position: s.position + 1, Limit: s.retention.keepRevisions}
}

func ageFacts(s *subject) model.Reason {
	return model.Reason{Age: s.age, MaxAge: time.Duration(s.review.policy.KeepYoungerThan)}
}

func streamAgeFacts(s *subject) model.Reason {
	return model.Reason{Age: s.review.age(s.tag.stream.Created), MaxAge: time.Duration(s.review.policy.KeepYoungerThan)}
}

func tagFacts(s *subject) model.Reason {
	reason := model.Reason{Position: s.retention.rank, Limit: -1, Age: s.review.age(s.tag.Revisions[0].Created), MaxAge: -1}
	if rule := s.retention.rule; rule != nil {
		if rule.KeepTags != nil && s.retention.rank > 0 {
			reason.Limit = *rule.KeepTags
		}
		if rule.KeepTagsYoungerThan != nil {
			reason.MaxAge = time.Duration(*rule.KeepTagsYoungerThan)
		}
	}
	return reason
}

func (r rule) reason(s *subject) (reason model.Reason) {
	if r.facts != nil {
		reason = r.facts(s)
	}
	reason.Rule = r.name
	return reason
}
