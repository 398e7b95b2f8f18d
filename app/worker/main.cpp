#include "worker/server/server.h"

int main() {
    kiln::serve();
}
