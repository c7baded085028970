package text

import "github.com/prune-review/prune-review/model"

// User returns "cronjob/settle in billing", with the file or the other context
// that it came from.
func User(u model.Usage) string {
	switch {
	case u.Kind == "":
		return Safe(u.Source)
	case u.Source != "":
		return Safe(u.Object().String() + " (" + u.Source + ")")
	}
	return Safe(u.Object().String())
}

// Users names the first user and counts the others, as in
// "deployment/api in shop and 6 pods".
func Users(usages []model.Usage) string {
	if len(usages) == 0 {
		return "nothing"
	}
	others, allPods := map[model.ObjectID]bool{}, true
	for _, u := range usages[1:] {
		if u.Object() != usages[0].Object() {
			others[u.Object()] = true
			allPods = allPods && u.Kind == "Pod"
		}
	}
	return firstAndOthers(usages[0], len(others), allPods)
}

// usersOf is Users for a reason, whose list may be cut.
func usersOf(r model.Reason) string {
	if total := r.UsedByTotal; total.Objects > 0 {
		return firstAndOthers(r.UsedBy[0], total.Objects-1, total.Pods == total.Objects-1)
	}
	return Users(r.UsedBy)
}

func firstAndOthers(first model.Usage, others int, allPods bool) string {
	switch {
	case others == 0:
		return User(first)
	case allPods && first.Kind != "Pod":
		return User(first) + " and " + Count(others, "pod")
	}
	return User(first) + " and " + Number(others) + " more"
}
