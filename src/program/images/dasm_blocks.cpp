// What dasm writes with -f2.

#include "program/image_reader.h"

namespace test65::program {

extern constinit const ImageReader dasm_blocks_image = {"dasm-blocks", nullptr, read_addressed_blocks};

}  // namespace test65::program
