package suggesttest

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"github.com/prune-review/prune-review/model"
)

// HumanNames must never be removed, whenever they are pushed.
var HumanNames = strings.Fields(`latest prod production stable main master develop dev staging edge v1 v2 8 17 3.12 1.4.2 v1.4.2
	1.4.2-1 1.4.2-rc1 1.4.2-rc.1 1.4.2rc1 v1.4.2-beta.3 1.4.2-alpine 1.4.2-3fa9c1d v1.4.2-0-g3fa9c1d 1.4.2-build.7 1.4.2-20240115
	1.4.2-prod-g3fa9c1d 1.4.2-rc1-g3fa9c1d 2024.01.15 2024.1 v20240115 v20240115-3fa9c1d release-12 release-20240115 release-3fa9c1d rel-7
	RELEASE.2024-01-15T09-30-00Z prod-3fa9c1d 3fa9c1d-prod prod-20240115 stable-20240115 backup-20240115 build-latest build-prod
	build-1.4.2 build-42-release pr-latest pr-12-prod commit-latest commit-v1.2.3 sha-prod main-latest nightly-latest nightly
	jdk-17 node18 ubi9 17-jre 8-ubi8 r12 hotfix-3fa9c1d latest-amd64 feature-login cafe added - _ a--b`)

// RandomCluster mixes naming habits, and shares images and layers between tags and streams.
func RandomCluster(random *rand.Rand) *model.Snapshot {
	c := NewCluster()
	for s := range 1 + random.IntN(6) {
		stream, n := fmt.Sprintf("team-%d/app-%d", random.IntN(3), s), 2+random.IntN(30)
		habits := [][]string{
			Hashes("%s", 7, n), Hashes("%s", 8, n), Hashes("%s", 40, n), Hashes("commit-%s", 7, n), Hashes("1.4.2-g%s", 7, n), Hashes("feature-x-%s", 7, n),
			Series("pr-%d", 1, n), Series("build-%04d", 1, n), Series("202401%02d", 1, n), Series("%d", 990, n), Series("v1.%d.0", 0, n),
		}
		names := slices.Concat(habits[random.IntN(len(habits))], habits[random.IntN(len(habits))])
		for range 6 {
			names = append(names, HumanNames[random.IntN(len(HumanNames))])
		}
		slices.Sort(names)
		for _, name := range slices.Compact(names) {
			age := time.Duration(random.IntN(300)) * day
			for range 1 + random.IntN(4)*random.IntN(2) {
				age += day
				var digest model.Digest
				if len(c.Images) > 0 && random.IntN(4) == 0 {
					digest = c.Images[random.IntN(len(c.Images))].Digest
				} else {
					digest = c.Image(fmt.Sprint(len(c.Images)), age, fmt.Sprint("shared ", random.IntN(20)))
				}
				c.Tag(stream, name, digest, age)
				switch random.IntN(25) {
				case 0:
					c.Use(stream + "@" + digest.String())
				case 1:
					c.Tag(stream, strings.Replace(digest.String(), ":", "-", 1)+".sig", c.Image(fmt.Sprint(len(c.Images)), age), age)
				}
			}
		}
	}
	return &c.Snapshot
}
