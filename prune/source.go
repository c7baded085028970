package prune

import "github.com/prune-review/prune-review/model"

// sourceOf says where the setting behind a rule is written.
func (s *subject) sourceOf(rule model.Rule) string {
	switch rule {
	case model.RuleKeepTagRevisions, model.RuleOldRevision:
		if s.retention.revisionsRule != nil {
			return s.retention.revisionsRule.Source
		}
		return s.review.policy.RevisionsSource
	case model.RuleKeepYoungerThan, model.RuleYoungStream:
		return s.review.policy.AgeSource
	case model.RuleKeepTags, model.RuleKeepYoungTags, model.RulePruneTags:
		if s.retention.rule != nil {
			return s.retention.rule.Source
		}
	case model.RulePinned:
		return s.review.pins[s.e].Source
	default:
	}
	return ""
}
