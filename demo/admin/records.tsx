import {
  DataTableBody,
  DataTableRow,
  SearchInput,
  useListContext,
  useRecordContext,
} from 'react-admin';
import type { DataTableBodyProps, DataTableRowProps } from 'react-admin';

/** A table's usual body and rows, declared as records. Give it to `<DataTable body>`. */
export function Records(props: DataTableBodyProps) {
  const { resource, total } = useListContext();
  return (
    <DataTableBody
      {...props}
      row={Row}
      data-pling-records={resource}
      data-pling-total={total}
      data-pling-search={`${resource}.search`}
    />
  );
}

const Row = (props: DataTableRowProps) => (
  <DataTableRow {...props} data-pling-record={useRecordContext()?.id} />
);

/** The usual search box, declared as an action. Give it to `<List filters>`. */
export function searchFilter(id: string) {
  const htmlInput = {
    'data-pling-action': id,
    'data-pling-description': 'Search any field',
    'data-pling-effect': 'read',
  };
  return [<SearchInput key="q" source="q" alwaysOn slotProps={{ htmlInput }} />];
}
