package policy

import "github.com/prune-review/prune-review/model"

// limit is a count or an age. A larger one keeps more.
type limit interface{ int | model.Duration }

// setting is a top-level limit as the file had it, as it has it now, and as a flag gives it.
type setting[T limit] struct {
	was, now, flag *T
	byDefault      T
}

func (f Flags) settings(was model.PolicyBasis, now File) (revisions setting[int], age setting[model.Duration]) {
	defaults := model.DefaultPolicy()
	return setting[int]{was: was.KeepTagRevisions, now: now.KeepTagRevisions, flag: f.KeepTagRevisions, byDefault: defaults.KeepTagRevisions},
		setting[model.Duration]{was: was.KeepYoungerThan, now: now.KeepYoungerThan, flag: f.KeepYoungerThan, byDefault: defaults.KeepYoungerThan}
}

// afterEdit returns the value in force after the file's edit. A setting that was
// raised or newly written wins over a flag; one that was lowered does not.
func (s setting[T]) afterEdit(inForce T) T {
	was, now := valueOr(s.was, s.byDefault), valueOr(s.now, s.byDefault)
	switch {
	case s.flag == nil && inForce == was:
		return now
	case now > was || s.was == nil && s.now != nil:
		return max(inForce, now)
	}
	return inForce
}

// source says where the value in force comes from. It is empty for a flag.
func (s setting[T]) source(inForce T, inFile string) string {
	switch {
	case s.flag != nil && inForce == *s.flag:
		return ""
	case inForce != valueOr(s.now, s.byDefault):
		return model.Unsaved
	case s.now != nil:
		return inFile
	}
	return model.ByDefault
}

// mustSave is true for a value that the user chose with the rules. Where the file
// is silent, it is also true for the ImagePruner's, and for a flag's that keeps
// more: the file alone would otherwise delete more than was shown.
func (s setting[T]) mustSave(inForce T, ofPruner bool) bool {
	byFlag := s.flag != nil && inForce == *s.flag
	switch {
	case inForce == valueOr(s.now, s.byDefault):
		return false
	case s.now != nil && *s.now > max(inForce, valueOr(s.was, s.byDefault)):
		return false // it was raised meanwhile, and that wish to keep holds
	case byFlag:
		return s.now == nil && inForce > s.byDefault
	case inForce == valueOr(s.was, s.byDefault):
		return s.now == nil && ofPruner
	}
	return true
}

func valueOr[T any](given *T, otherwise T) T {
	if given == nil {
		return otherwise
	}
	return *given
}

func larger[T limit](a, b *T) *T {
	if a == nil || b != nil && *b > *a {
		return b
	}
	return a
}
