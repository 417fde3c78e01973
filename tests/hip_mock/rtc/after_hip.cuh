// Put after anywarp's aw_hip.cuh. Lanes here do not run in lock-step, so each warp operation has to
// say where it is. AMD's need not, and aw_hip.cuh drops the place that would tell.
#define aw_read_lane(lanes, ...) (builtin_place = (lanes).place, aw_read_lane(lanes, __VA_ARGS__))
#define aw_vote(lanes, vote) (builtin_place = (lanes).place, aw_vote(lanes, vote))
#define aw_active_lanes(place) (builtin_place = (place), aw_active_lanes(place))
#define aw_meet_lanes(lanes) (builtin_place = (lanes).place, aw_meet_lanes(lanes))
