count = (count or 0) + 1
return { loads = count }
