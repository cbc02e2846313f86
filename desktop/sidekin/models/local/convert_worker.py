"""The child process that writes a full-size GGUF file, and has llama.cpp quantise it."""

import ctypes
import os
import queue
import re
from collections.abc import Callable
from pathlib import Path

import gguf
import llama_cpp

from sidekin.core.errors import Remedy, SidekinError
from sidekin.models.local.child import Packet, Parent
from sidekin.models.local.convert import CannotConvertError
from sidekin.models.local.convert_config import read_config, write_config
from sidekin.models.local.convert_tensors import plan_tensors
from sidekin.models.local.convert_tokenizer import write_tokenizer

COPYING_SHARE = 0.2
"""Roughly how much of the time goes on the full-size file."""
QUANTISING_BUFFER_BYTES = 64 * 2**20


def serve(parent: Parent) -> None:
    jobs: queue.SimpleQueue[Packet] = queue.SimpleQueue()
    parent.listen(jobs.put)
    job = jobs.get()
    last_percent = 0

    def show(fraction: float) -> None:
        nonlocal last_percent
        if (percent := int(fraction * 100)) > last_percent:
            last_percent = percent
            parent.send({"percent": percent})

    try:
        _write_full_size(Path(job["source"]), Path(job["full_size"]), job["name"], show)
        _quantise(job["full_size"], job["result"], job["quantisation"], show)
    except SidekinError as error:
        parent.send({"error": str(error), "remedy": error.remedy})
    except OSError as error:
        parent.send({"error": _describe_failure(str(error)), "remedy": Remedy.RETRY})
    else:
        parent.send({"done": True})


def _describe_failure(detail: str) -> str:
    return f"Preparing the model failed ({detail}). Check that the disk has room, and try again."


def _write_full_size(source: Path, path: Path, name: str, show: Callable[[float], None]) -> None:
    config = read_config(source)
    tensors = plan_tensors(source, config)
    writer = gguf.GGUFWriter(path, "llama")
    writer.add_name(name)
    write_config(writer, config)
    try:
        write_tokenizer(writer, source, config.vocab_size)
    except (ValueError, LookupError, TypeError, AttributeError):
        raise CannotConvertError("its tokenizer files are damaged") from None
    for tensor in tensors:
        writer.add_tensor_info(tensor.name, tensor.shape, tensor.dtype, tensor.size, tensor.kind)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_ti_data_to_file()
    for count, tensor in enumerate(tensors, start=1):
        writer.write_tensor_data(tensor.load())
        show(COPYING_SHARE * count / len(tensors))
    writer.close()


def _quantise(source: str, result: str, quantisation: str, show: Callable[[float], None]) -> None:
    last_line = ""

    def read_log(_level: int, text: bytes, _data: object) -> None:
        nonlocal last_line
        last_line = text.decode(errors="replace").strip() or last_line
        # The log is the only sign of progress. Each tensor's line starts like "[  12/ 272]".
        if counted := re.match(rb"\[ *(\d+)/ *(\d+)\]", text):
            show(COPYING_SHARE + (1 - COPYING_SHARE) * int(counted[1]) / int(counted[2]))

    callback = llama_cpp.llama_log_callback(read_log)
    llama_cpp.llama_log_set(callback, ctypes.c_void_p())
    llama_cpp.llama_backend_init()
    options = llama_cpp.llama_model_quantize_default_params()
    options.ftype = gguf.LlamaFileType[f"MOSTLY_{quantisation}"]
    options.max_buf_size = QUANTISING_BUFFER_BYTES
    paths = os.fsencode(source), os.fsencode(result)
    if llama_cpp.llama_model_quantize(*paths, ctypes.byref(options)) != 0:
        raise SidekinError(_describe_failure(last_line), Remedy.RETRY)
