package bots

import "testing"

func TestTargetsFollowTheFight(t *testing.T) {
	f := &fight{player: 1, fighters: map[id]*fighter{
		1:  {1, "ours", 300, 50},
		2:  {2, "ours", 314, 1},
		-1: {-1, "theirs", 328, 40},
		-2: {-2, "theirs", 10, 30},
	}}
	aims := func(target Target, want id) {
		t.Helper()
		if got, ok := f.aim(target); got != want && ok || ok != (want != 0) {
			t.Errorf("%s is %d (%v), want %d", target, got, ok, want)
		}
	}
	aims(Self, 1)
	aims(NearestEnemy, -1)
	aims(WeakestEnemy, -2)
	f.suffer(&news{fightNews: fightNews{Lost: effect{Target: -1, Loss: 15}}})
	aims(WeakestEnemy, -1)
	f.suffer(&news{fightNews: fightNews{Death: effect{Target: -1}}})
	aims(NearestEnemy, -2)
	f.suffer(&news{fightNews: fightNews{Kill: effect{Target: -2}}})
	aims(Self, 0)
}
