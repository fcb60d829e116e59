#!/usr/bin/env python
from teachset.__main__ import main

if __name__ == "__main__":
    main()
