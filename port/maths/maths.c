/* The arithmetic that the library exports. */
#include "podphys/routines.h"
#include "vector.h"

pod_fixed pod_fixed_from_double(double value)
{
    if (isnan(value)) {
        return 0;
    }
    return (pod_fixed)fmax(INT32_MIN, fmin(round(value * POD_ONE), INT32_MAX));
}

double pod_fixed_to_double(pod_fixed value)
{
    return (double)value / POD_ONE;
}

pod_fixed pod_dot(pod_vec a, pod_vec b)
{
    return dot(a, b);
}

pod_vec pod_cross(pod_vec a, pod_vec b)
{
    return cross(a, b);
}

pod_vec pod_scale(pod_vec v, pod_fixed s)
{
    return scale(v, s);
}

pod_fixed pod_length(pod_vec v)
{
    return length(v);
}

pod_fixed pod_normalise(pod_vec *v)
{
    return normalise(v);
}
