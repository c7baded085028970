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
	switch {
	case len(others) == 0:
		return User(usages[0])
	case allPods && usages[0].Kind != "Pod":
		return User(usages[0]) + " and " + Count(len(others), "pod")
	}
	return User(usages[0]) + " and " + Number(len(others)) + " more"
}
