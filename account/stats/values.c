#include "account/stats/values.h"

#include <math.h>
#include <stdlib.h>

json_t *value_of_ns(int64_t ns)
{
	return ns == UNKNOWN ? json_null() : json_integer(ns);
}

json_t *value_of_count(uint64_t count)
{
	return json_integer(count > INT64_MAX ? INT64_MAX : (int64_t)count);
}

/* Six decimals, so that a run gives the same figure as the JSON that it wrote. */
json_t *value_of_real(double value)
{
	value = round(value * 1e6) / 1e6;
	return isfinite(value) ? json_real(value == 0 ? 0 : value) : json_null();
}

json_t *value_of_share(double part, double whole)
{
	return whole > 0 ? value_of_real(100 * part / whole) : json_null();
}

json_t *value_of_text(const char *text)
{
	if (!text)
		return json_null();

	char *valid = span_to_utf8(span_of(text));
	json_t *value = json_string(valid);

	free(valid);
	return value;
}

PRINTF_LIKE(1, 0) static json_t *value_of_list(const char *format, va_list arguments)
{
	char *text = memory_vprintf(format, arguments);
	json_t *value = value_of_text(text);

	free(text);
	return value;
}

json_t *value_of_format(const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	json_t *value = value_of_list(format, arguments);
	va_end(arguments);
	return value;
}

json_t *value_of_tid(const struct task *task)
{
	return task && task->tid >= 0 ? json_integer(task->tid) : json_null();
}

json_t *value_of_pid(const struct task *task)
{
	return task && task->pid >= 0 ? json_integer(task->pid) : json_null();
}

json_t *value_of_ctx(uint64_t ctx)
{
	return ctx > INT64_MAX ? json_real((double)ctx) : json_integer((int64_t)ctx);
}

json_t *value_if(bool known, json_t *value)
{
	if (known)
		return value;
	json_decref(value);
	return json_null();
}

json_t *values_set(json_t *object, const char *key, json_t *value)
{
	json_object_set_new(object, key, value);
	return value;
}

json_t *values_append(json_t *array, json_t *value)
{
	json_array_append_new(array, value);
	return value;
}

json_t *values_add_row(json_t *rows, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	json_t *row = json_vpack_ex(NULL, 0, format, arguments);
	va_end(arguments);
	return values_append(rows, row);
}

json_t *values_get(const json_t *object, const char *key, const char *inner_key)
{
	return json_object_get(json_object_get(object, key), inner_key);
}

double values_number(const json_t *object, const char *key)
{
	const json_t *value = json_object_get(object, key);

	if (json_is_boolean(value))
		return json_is_true(value);
	return json_is_number(value) ? json_number_value(value) : NAN;
}

const char *values_text(const json_t *object, const char *key, const char *fallback)
{
	const char *text = json_string_value(json_object_get(object, key));

	return text ? text : fallback;
}

struct ranked_row {
	double key;
	size_t index;
	json_t *row;
};

static int compare_rows(const void *a, const void *b)
{
	const struct ranked_row *left = a, *right = b;

	if (left->key != right->key)
		return left->key > right->key ? -1 : 1;
	return (left->index > right->index) - (left->index < right->index);
}

void values_rank(json_t *rows, const char *key)
{
	size_t count = json_array_size(rows);
	struct ranked_row *ranked = memory_alloc(count * sizeof(*ranked));

	for (size_t i = 0; i < count; i++) {
		json_t *row = json_incref(json_array_get(rows, i));

		ranked[i] =
			(struct ranked_row){ json_number_value(json_object_get(row, key)), i, row };
	}
	qsort(ranked, count, sizeof(*ranked), compare_rows);
	for (size_t i = 0; i < count; i++)
		json_array_set_new(rows, i, ranked[i].row);
	free(ranked);
}

void values_keep_top(json_t *rows, const char *key, uint64_t top)
{
	values_rank(rows, key);
	while (json_array_size(rows) > top)
		json_array_remove(rows, json_array_size(rows) - 1);
}

static int compare_keys(const void *a, const void *b)
{
	return strverscmp(*(const char *const *)a, *(const char *const *)b);
}

json_t *values_sorted_by_key(json_t *object)
{
	const char **keys = memory_alloc(json_object_size(object) * sizeof(*keys)), *key;
	json_t *sorted = json_object(), *value;
	size_t count = 0;

	json_object_foreach(object, key, value)
		keys[count++] = key;
	qsort(keys, count, sizeof(*keys), compare_keys);
	for (size_t i = 0; i < count; i++)
		json_object_set(sorted, keys[i], json_object_get(object, keys[i]));
	free(keys);
	json_decref(object);
	return sorted;
}

void values_add_warning(json_t *figures, const char *code, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	json_t *message = value_of_list(format, arguments);
	va_end(arguments);
	values_add_row(json_object_get(figures, "warnings"), "{ssso}", "code", code, "message",
		       message);
}
