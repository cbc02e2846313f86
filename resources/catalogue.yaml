# The models that Sidekin can fetch, in order of preference. docs/getting-models.md explains the fields.

- id: granite-4.2-3b
  label: Granite 4.2 3B
  description: A good all-rounder that handles everyday tasks on an ordinary laptop.
  licence: Apache-2.0
  repository: ibm-granite/granite-4.2-3b-GGUF
  file_name: granite-4.2-3b-Q4_K_M.gguf
  file_bytes: 2_240_000_000
  memory_bytes: 3_600_000_000

- id: qwen3.5-4b
  label: Qwen3.5 4B
  description: A little larger and slower, and better at tasks that take several steps.
  licence: Apache-2.0
  repository: unsloth/Qwen3.5-4B-GGUF
  file_name: Qwen3.5-4B-Q4_K_M.gguf
  file_bytes: 2_740_000_000
  memory_bytes: 3_900_000_000

- id: qwen3.5-9b
  label: Qwen3.5 9B
  description: The most capable of these, for computers with 16 GB of memory or more.
  licence: Apache-2.0
  repository: unsloth/Qwen3.5-9B-GGUF
  file_name: Qwen3.5-9B-Q4_K_M.gguf
  file_bytes: 5_680_000_000
  memory_bytes: 7_200_000_000

- id: smollm2-1.7b
  label: SmolLM2 1.7B
  description: Quick, and 1.1 GB once installed. Fine for simple tasks, though it makes more mistakes.
  licence: Apache-2.0
  repository: HuggingFaceTB/SmolLM2-1.7B-Instruct
  revision: 31b70e2e869a7173562077fd711b654946d38674
  file_name: SmolLM2-1.7B-Instruct-Q4_K_M.gguf
  file_bytes: 1_056_000_000
  memory_bytes: 3_000_000_000
  quantisation: Q4_K_M
  sources:
    - name: config.json
      size: 908
      sha256: 994f50b16abb4ae00880baefe03c10260b5bd608d2bf586f7056ca05a534feea
    - &smollm2-tokenizer
      name: tokenizer.json
      size: 2_104_556
      sha256: 9ca9acddb6525a194ec8ac7a87f24fbba7232a9a15ffa1af0c1224fcd888e47c
    - &smollm2-tokenizer-config
      name: tokenizer_config.json
      size: 3_764
      sha256: 4ec77d44f62efeb38d7e044a1db318f6a939438425312dfa333b8382dbad98df
    - name: model.safetensors
      size: 3_422_777_952
      sha256: f55217be716b6a997b97b9d8d7eb6fad02e00858f5010ec24f64603c3a98a0e8

- id: smollm2-360m
  label: SmolLM2 360M
  description: For computers with very little memory. It only chats, and often gets things wrong.
  licence: Apache-2.0
  repository: HuggingFaceTB/SmolLM2-360M-Instruct
  revision: a10cc1512eabd3dde888204e902eca88bddb4951
  file_name: SmolLM2-360M-Instruct-Q8_0.gguf
  file_bytes: 386_000_000
  memory_bytes: 1_000_000_000
  quantisation: Q8_0
  sources:
    - name: config.json
      size: 846
      sha256: 224f72354f10d617a359cc82ad15a3c96e866b9b2ffadb81997eeea9e88e22ee
    - *smollm2-tokenizer
    - *smollm2-tokenizer-config
    - name: model.safetensors
      size: 723_674_912
      sha256: e6bffe7435d7ddc10fd3b9a9efd429dafbacb1cb17015fb5562664e7532bf86e

- id: smollm2-135m
  label: SmolLM2 135M
  description: The smallest download. Enough to see Sidekin run, but not for real work.
  licence: Apache-2.0
  repository: HuggingFaceTB/SmolLM2-135M-Instruct
  revision: 12fd25f77366fa6b3b4b768ec3050bf629380bac
  file_name: SmolLM2-135M-Instruct-Q8_0.gguf
  file_bytes: 145_000_000
  memory_bytes: 600_000_000
  quantisation: Q8_0
  sources:
    - name: config.json
      size: 861
      sha256: 8eb740e8bbe4cff95ea7b4588d17a2432deb16e8075bc5828ff7ba9be94d982a
    - *smollm2-tokenizer
    - *smollm2-tokenizer-config
    - name: model.safetensors
      size: 269_060_552
      sha256: 5af571cbf074e6d21a03528d2330792e532ca608f24ac70a143f6b369968ab8c
