/* A seeded generator of simulated GPU traces. It shares no code with the program that it tests. */
#include "bench/generator/model.h"

int main(int argc, char **argv)
{
	struct options options = options_parse(argc, argv);

	model_run(&options);
	return 0;
}
