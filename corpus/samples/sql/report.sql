.headers on
.mode column

create table sale (day integer, region text, amount real, "order" text, key text);

with recursive days (n) as (values (1) union all select n + 1 from days where n < 12)
insert into sale
select n, case n % 3 when 0 then 'north' when 1 then 'south' else 'west' end, n * 2.5, '{"items": 2}', null from days;

create temp view totals as
select region, sum(amount) total, count(*) filter (where amount >= 1e1) as large
from sale group by region having count(distinct day) > 1;

/* Each sale beside a moving average and its share of the region. */
select s.day, s."order" ->> '$.items' as items, avg(amount) over recent, cast(100 * amount / t.total as integer) || '%'
from sale s left join totals as t using (region)
where s.key is null and region not like 'w%' and exists (select 1 from sale where day = s.day + 1)
window recent as (partition by region order by day rows between 2 preceding and current row)
order by 1 desc nulls last
limit 5 offset 1;

select region from totals except select 'west'
