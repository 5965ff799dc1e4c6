#!/usr/bin/env lua
return { first = "ada" }
