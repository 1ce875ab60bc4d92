#include "assay/formats/tensors/tensor_file.hpp"

#include "assay/formats/tensors/npy.hpp"
#include "assay/formats/tensors/png.hpp"

namespace assay::formats {

TensorFile open_tensor_file(const std::string& path) {
    const auto file = std::make_shared<const BinaryFile>(path);
    const std::string start = file->read_up_to(0, 8);
    if (start.starts_with(npy_magic)) {
        return open_npy(file);
    }
    if (start.starts_with(png_magic)) {
        return open_png(*file);
    }
    if (start.starts_with("PK")) {
        file->fail("this is a zip archive, as .npz files are; unzip it and compare the .npy files inside");
    }
    file->fail(start.empty() ? "the file is empty" : "this is neither a .npy file nor a PNG image");
}

}  // namespace assay::formats
