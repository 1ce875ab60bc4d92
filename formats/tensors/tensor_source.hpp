// A tensor as a command line names it: a file, and then settings for what the file does not say.
// docs/tensor-files.md describes them.
//
//     x.npy
//     model.safetensors,name=layers.0.weight
//     dump.bin,type=BF16,shape=2x3
//     q.npz,name=input,scale=0.5,zero=128
//     weights.npy,scale=0.5,0.25,axis=0
#pragma once

#include <string>

#include "assay/framework/numeric/tensor.hpp"

namespace assay::formats {

/// The whole tensor, in C order. Its type is any row of the table of formats, and is a quantized one if the
/// source states a scale. Throws InputError.
Tensor read_tensor(const std::string& source);

/// The path of the file, without the settings.
std::string file_of(const std::string& source);

}  // namespace assay::formats
