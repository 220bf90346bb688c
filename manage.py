#!/usr/bin/env python
from opusparcus_annotate.cli import main

if __name__ == "__main__":
    main()
