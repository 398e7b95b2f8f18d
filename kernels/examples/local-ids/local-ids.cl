// Local ids in 2-D: each work-item writes down where it stands in its work-group.
//
// Open Buffers after the run, and look at the table or the heat map: the pattern repeats with
// every work-group. Then change GROUP_X and GROUP_Y.
__kernel void local_ids(__global int* ids) {
    const int x = get_global_id(0);
    const int y = get_global_id(1);
    ids[y * get_global_size(0) + x] = 100 * get_local_id(1) + get_local_id(0);
}
