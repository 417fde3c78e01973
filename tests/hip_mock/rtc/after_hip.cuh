// Put after anywarp's aw_hip.cuh. Lanes here do not run in lock-step, so each warp operation has to
// say where it is. AMD's need not, and aw_hip.cuh drops the line that would tell.
#define aw_read_lane(mask, bits, source, line) \
    (builtin_place = (line), aw_read_lane(mask, bits, source, line))
#define aw_vote(mask, vote, line) (builtin_place = (line), aw_vote(mask, vote, line))
#define aw_active_lanes(line) (builtin_place = (line), aw_active_lanes(line))
#define aw_meet_lanes(mask, line) (builtin_place = (line), aw_meet_lanes(mask, line))
