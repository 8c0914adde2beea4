from tdg_runtime.cli import main

main()
