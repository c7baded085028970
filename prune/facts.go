package prune

import (
	"cmp"
	"time"

	"github.com/prune-review/prune-review/model"
)

func pointerFacts(s *subject) model.Reason {
	pointer := s.review.identify(s.review.firstKept(s.review.pointers[s.e]))
	return model.Reason{Detail: pointer.stream.String() + ":" + pointer.tag}
}

func pinFacts(s *subject) model.Reason {
	pin := s.review.pins[s.e]
	terms := ""
	if pin.Owner != "" {
		terms += ", for " + pin.Owner
	}
	if !pin.Until.IsZero() {
		terms += ", until " + pin.Until.Format(time.DateOnly)
	}
	if terms == "" {
		return model.Reason{Detail: pin.Reason}
	}
	return model.Reason{Detail: cmp.Or(pin.Reason, pin.Ref) + terms}
}

func differenceFacts(s *subject) model.Reason {
	return model.Reason{Detail: s.review.mode.difference(s)}
}
func namespaceFacts(s *subject) model.Reason { return model.Reason{Detail: s.review.policy.Namespace} }
func excludeFacts(s *subject) model.Reason   { return model.Reason{Detail: string(s.scope.excludedBy)} }
func signedFacts(s *subject) model.Reason    { return model.Reason{Detail: s.signs().Short()} }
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
	return model.Reason{Age: s.tag.stream.age, MaxAge: time.Duration(s.review.policy.KeepYoungerThan)}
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
	reason.Rule, reason.Source = r.name, s.sourceOf(r.name)
	return reason
}
