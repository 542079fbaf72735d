"""Every node and worker is a process already. Thread pools on top of that only fight over a laptop's few cores."""

ONE_THREAD = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "MKL_NUM_THREADS": "1"}
"""For a new process's environment."""
