#!/bin/sh
grep -q x
