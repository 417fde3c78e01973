// A kernel, cut wherever its threads must wait for each other or had better take turns.
#ifndef TOOLS_LOWER_CPU_REGIONS_H
#define TOOLS_LOWER_CPU_REGIONS_H

#include "cpu/shapes.h"

#include <llvm/ADT/SetVector.h>

#include <set>

namespace lower::cpu {

// The blocks between one cut and the next ones. It is entered only at its first.
struct Region {
    BasicBlock *entry;
    aw_cpu_cut kind;              // of the cut before it
    bool is_convergent;           // all the block's live threads come to that cut together
    bool follows_leavers = false; // some threads may have ended before it
    std::set<int> targets = {};   // the regions that its threads may go on to, and AW_CPU_NO_CUT
    // Pairs of scalars. The first is copied to the second when the region starts.
    SmallVector<std::pair<AllocaInst *, AllocaInst *>> commits = {};
};

// Lays out what each thread keeps. A chunk's frame has each item once for each lane.
class Frame {
  public:
    explicit Frame(unsigned lanes) : lanes(lanes) {}

    // The arguments of __aw_private.
    struct Item {
        unsigned offset, stride;
    };

    Item add(uint64_t bytes, Align alignment, uint64_t stride);
    uint64_t chunk_bytes() const { return alignTo(bytes_for_a_lane * lanes, widest); }
    static Value *address(IRBuilderBase &builder, Item item);

    const unsigned lanes;

  private:
    uint64_t bytes_for_a_lane = 0;
    Align widest = Align(64);
};

struct Regions {
    std::vector<Region> all; // in the order of Flow, the kernel's start first
    Frame frame;

    bool needs_scheduler_after(const Region &region) const;
    // Whether anything will ask which threads have ended in the region.
    bool must_note_ends(const Region &region) const;
};

// Afterwards the kernel's first block only holds the scalars, and switches to each region. A region
// uses no value of another, and ends in calls of __aw_go.
Regions cut_into_regions(Function &kernel, const Vectors &vectors, const Options &options);

// sweeps.cpp

using Cuts = DenseMap<const BasicBlock *, aw_cpu_cut>;
using Sweeps = SmallSetVector<const Loop *, 4>;
enum { ROUNDS_IN_A_TURN = 4 };

// Cuts at the head of each loop that holds a cut or strides over the grid. Gives those that only do
// the second.
Sweeps cut_at_loops(const Flow &flow, const Shapes &in_chunk, Cuts &cuts);

// Moves each sweep's cut to a loop around it. The Flow is then out of date.
void group_rounds(Function &kernel, const Sweeps &sweeps, Cuts &cuts);

// prefetch.cpp

// Adds calls of __aw_prefetch.
void add_prefetches(const Flow &flow, const Shapes &in_chunk, const Cuts &cuts,
                    const Sweeps &sweeps, unsigned lanes);

// regions_values.cpp

using RegionOf = DenseMap<const BasicBlock *, Region *>;

// Moves each thread's own variables to the frame.
void move_variables_to_frame(Function &kernel, Frame &frame);

// Turns each edge to a region's entry into a block that ends the region, and passes values from
// one region to another in scalars or in the frame, unless they are cheap to work out again.
void separate_regions(const Flow &flow, const Shapes &in_block, const Shapes &in_chunk,
                      RegionOf &region_of, Regions &regions);

void end_region(IRBuilderBase &builder, int next);

} // namespace lower::cpu

#endif
