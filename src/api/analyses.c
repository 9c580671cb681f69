/* The public way into each analysis. */
#include "analysis/analyses.h"

#include "api/context.h"

typedef pdist_status analysis_function(const pdist_data *data, const struct options *options,
                                       pdist_result **result, struct failure *failure);

static pdist_status analyse(analysis_function *analysis, pdist_context *context,
                            const pdist_data *data, pdist_result **result)
{
    pdist_enter(context);
    *result = NULL;
    return pdist_leave(context, analysis(data, &context->options, result, &context->failure));
}

pdist_status pdist_describe(pdist_context *context, const pdist_data *data, pdist_result **result)
{
    return analyse(pdist_analyse_summary, context, data, result);
}

pdist_status pdist_fit(pdist_context *context, const pdist_data *data, pdist_result **result)
{
    return analyse(pdist_analyse_fit, context, data, result);
}

pdist_status pdist_check(pdist_context *context, const pdist_data *data, pdist_result **result)
{
    return analyse(pdist_analyse_check, context, data, result);
}

pdist_status pdist_compare(pdist_context *context, const pdist_data *old_data,
                           const pdist_data *new_data, const pdist_data *control,
                           pdist_result **result)
{
    pdist_enter(context);
    const pdist_data *const sides[] = {old_data, new_data, control};
    return pdist_leave(context,
                       pdist_analyse_compare(sides, &context->options, result, &context->failure));
}

pdist_status pdist_scale(pdist_context *context, const pdist_data *data, pdist_result **result)
{
    return analyse(pdist_analyse_scale, context, data, result);
}

pdist_status pdist_capacity(pdist_context *context, const pdist_data *data, pdist_result **result)
{
    return analyse(pdist_analyse_capacity, context, data, result);
}

pdist_status pdist_trend(pdist_context *context, const pdist_data *data, pdist_result **result)
{
    return analyse(pdist_analyse_trend, context, data, result);
}
