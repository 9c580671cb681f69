/* pdist, on one machine. */
#include "answers.h"
#include "program.h"

int main(int argc, char **argv)
{
    return run_program(argc, argv, read_here);
}
