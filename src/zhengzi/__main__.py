from zhengzi.cli import main

main()
